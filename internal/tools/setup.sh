#!/bin/sh
# Usage, from the Makefile: setup.sh postgres|node|compiler|curl|chromium|nginx|pgbouncer|firefox|geckodriver|webkit|minio|gitea
#
# Silent when the program is there. Otherwise installs it, saying how, or prints
# the command that would.
set -eu

node_home=bin/tools/node
node_release=24.11.1

main() {
	need=$1
	"have_$need" && return
	manager=$(package_manager)
	"get_$need"
	hash -r
	"have_$need" || "explain_$need"
}

# PostgreSQL

have_postgres() {
	program=$(go run ./internal/localpg/which postgres 2>/dev/null) || return 1
	bin=${program%/*}
	# Some systems package the extensions apart from the server.
	for module in "$bin"/../lib*/pg_trgm.* "$bin"/../lib*/p*sql*/pg_trgm.* "$bin"/../../lib/postgresql*/pg_trgm.*; do
		[ -e "$module" ] && return
	done
	return 1
}

get_postgres() {
	# No package would change what that variable points at.
	[ -z "${LANEWAY_POSTGRES_BIN:-}" ] ||
		fail "LANEWAY_POSTGRES_BIN ($LANEWAY_POSTGRES_BIN) holds no PostgreSQL 15 or later with pg_trgm. Correct it, or run:" \
			"unset LANEWAY_POSTGRES_BIN"
	say "Laneway needs PostgreSQL 15 or later, with its contrib extensions."
	case $manager in
	apt-get) if apt_offers postgresql 15; then install_packages postgresql; fi ;;
	dnf) install_packages postgresql-server postgresql-contrib ;;
	apk) install_packages postgresql postgresql-contrib icu-data-full ;;
	pacman) install_packages postgresql ;;
	brew) install_packages postgresql@17 ;;
	esac
}

explain_postgres() {
	case $manager in
	apt-get)
		fail "This system's own PostgreSQL will not do. Install the PostgreSQL project's, then run make again:" \
			"sudo apt-get install -y postgresql-common" \
			"sudo /usr/share/postgresql-common/pgdg/apt.postgresql.org.sh -y" \
			"sudo apt-get install -y postgresql-17"
		;;
	dnf)
		fail "This system's default PostgreSQL is too old. Switch to a newer one, then run make again:" \
			"sudo dnf module switch-to -y postgresql:16"
		;;
	*)
		fail "Install it (https://www.postgresql.org/download/), say where its programs are, then run make again:" \
			"export LANEWAY_POSTGRES_BIN=/the/folder/that/holds/initdb"
		;;
	esac
}

# Node

have_node() {
	have npm && have node && node -e '
		const [major, minor] = process.versions.node.split(".").map(Number);
		process.exit(major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19) ? 0 : 1);'
}

get_node() {
	say "Building the web app needs npm and Node 20.19, or 22.12 or later."
	# A private copy comes first: it needs no root, and replaces nobody's Node.
	if have micromamba; then
		conda_install $node_home "nodejs=${node_release%%.*}" && return
		say "That failed, so trying the system's packages."
	fi
	# The official build needs no root either, so it is the better advice.
	[ "$manager" = brew ] || can_be_root || return 0
	case $manager in
	apt-get) if apt_offers nodejs 20.19; then install_packages nodejs npm; fi ;;
	dnf | apk | pacman) install_packages nodejs npm ;;
	brew) install_packages node ;;
	esac
}

explain_node() {
	system=$(go env GOHOSTOS)-$(go env GOHOSTARCH | sed s/amd64/x64/)
	fail "No package that is new enough can be installed here. Unpack the official build for this checkout, then run make again:" \
		"mkdir -p $node_home" \
		"curl -fsSL https://nodejs.org/dist/v$node_release/node-v$node_release-$system.tar.gz | tar -xz --strip-components=1 -C $node_home"
}

# C compiler

have_compiler() {
	compiler=$(go env CC)
	echo '#include <stdlib.h>' | $compiler -E - >/dev/null 2>&1
}

get_compiler() {
	say "Go's race detector needs a C compiler."
	case $manager in
	apt-get) install_packages gcc libc6-dev ;;
	dnf | pacman) install_packages gcc ;;
	apk) install_packages gcc musl-dev ;;
	esac
}

explain_compiler() {
	[ "$(uname)" != Darwin ] || fail "Install Apple's, then run make again:" "xcode-select --install"
	fail "Install gcc or clang with the C library's headers, name it, then run make again:" "export CC=gcc"
}

# curl

have_curl() { have curl; }

get_curl() {
	say "The tests run the manual's curl examples."
	[ -z "$manager" ] || install_packages curl
}

explain_curl() { fail "Install curl (https://curl.se/download.html), then run:" "make test"; }

# Chromium

have_chromium() {
	have "${CHROMIUM:-chromium-headless-shell}" || have chromium || have chromium-browser || have google-chrome
}

get_chromium() {
	say "The browser tests need Chromium."
	case $manager in
	brew) install_packages --cask chromium ;;
	apt-get)
		! can_be_root || refresh_apt
		if apt-cache show chromium-headless-shell >/dev/null 2>&1; then
			install_packages chromium-headless-shell
		else
			install_packages chromium
		fi
		;;
	?*) install_packages chromium ;;
	esac
}

explain_chromium() {
	fail "Install Chromium or Chrome, say where it is, then run make again:" "export CHROMIUM=/path/to/chromium"
}

# Firefox and WebKit, with their WebDriver servers

have_firefox() { have firefox || [ -d /Applications/Firefox.app ]; }

get_firefox() {
	say "The peer tests need Firefox."
	case $manager in
	apt-get) install_packages firefox-esr ;;
	brew) install_packages --cask firefox ;;
	?*) install_packages firefox ;;
	esac
}

explain_firefox() { fail "Install Firefox (https://www.firefox.com/), then run:" "make test-peers"; }

have_geckodriver() { have geckodriver; }

get_geckodriver() {
	say "The peer tests drive Firefox with geckodriver."
	case $manager in
	apk | pacman | brew) install_packages geckodriver ;;
	*) conda_install bin/tools/geckodriver geckodriver || true ;;
	esac
}

explain_geckodriver() {
	fail "Put geckodriver (https://github.com/mozilla/geckodriver/releases) on PATH, or install micromamba. Then run:" "make test-peers"
}

# Only Linux has WebKitGTK's driver, so elsewhere its test is skipped.
have_webkit() { [ "$(uname)" != Linux ] || { have WebKitWebDriver && have Xvfb; }; }

get_webkit() {
	say "The peer tests need WebKitGTK's driver, and Xvfb to give it a display."
	[ "$manager" != apt-get ] || install_packages webkit2gtk-driver xvfb
}

explain_webkit() { fail "Install the packages that hold WebKitWebDriver and Xvfb, then run:" "make test-peers"; }

# MinIO

have_minio() { have minio; }

get_minio() {
	say "The peer tests keep files in a real MinIO."
	case $manager in
	apk | brew) install_packages minio ;;
	*) conda_install bin/tools/minio minio-server || true ;;
	esac
}

explain_minio() { fail "Put minio (https://github.com/minio/minio) on PATH, or install micromamba. Then run:" "make test-peers"; }

# Gitea

have_gitea() { have gitea; }

get_gitea() {
	say "The peer tests sync with a real Gitea."
	case $manager in
	brew) install_packages gitea ;;
	*) conda_install bin/tools/gitea gitea || true ;;
	esac
}

explain_gitea() { fail "Put gitea (https://about.gitea.com/products/gitea/) on PATH, or install micromamba. Then run:" "make test-peers"; }

# nginx and PgBouncer

have_nginx() { have nginx || have /usr/sbin/nginx; }

get_nginx() {
	say "The tests put Laneway behind a real nginx."
	case $manager in
	apt-get) install_stopped nginx nginx-light ;;
	?*) install_packages nginx ;;
	esac
}

explain_nginx() { fail "Install nginx (https://nginx.org/en/download.html), then run:" "make test"; }

have_pgbouncer() { have pgbouncer || have /usr/sbin/pgbouncer; }

get_pgbouncer() {
	say "The tests put PostgreSQL behind a real PgBouncer."
	case $manager in
	apt-get) install_stopped pgbouncer pgbouncer ;;
	?*) install_packages pgbouncer ;;
	esac
}

explain_pgbouncer() { fail "Install PgBouncer (https://www.pgbouncer.org/install.html), then run:" "make test"; }

# install_stopped SERVICE PACKAGE. Debian starts what it installs, now and at each boot,
# unless a policy forbids it. A policy that the system already has is left to decide.
install_stopped() {
	policy=/usr/sbin/policy-rc.d
	if [ -e $policy ] || ! can_be_root; then
		install_packages "$2"
		return
	fi
	trap 'as_root rm $policy' EXIT
	trap 'exit 1' HUP INT TERM
	as_root sh -c "printf '#!/bin/sh\nexit 101\n' > $policy && chmod 755 $policy"
	install_packages "$2"
	as_root update-rc.d "$1" disable
}

# Package managers

package_manager() {
	for candidate in apt-get dnf apk pacman brew; do
		if have "$candidate"; then
			echo "$candidate"
			return
		fi
	done
}

install_packages() {
	case $manager in
	apt-get) set -- apt-get install -y --no-install-recommends "$@" ;;
	dnf) set -- dnf install -y "$@" ;;
	apk) set -- apk add "$@" ;;
	pacman) set -- pacman -S --needed --noconfirm "$@" ;;
	brew)
		run brew install "$@" || fail "Homebrew failed. Once this works, run make again:" "brew install $*"
		return
		;;
	esac
	if ! can_be_root; then
		[ "$manager" != apt-get ] || set -- apt-get update '&&' "$@"
		fail "Installing it takes root, and sudo is not usable here. Run this as root, then run make again:" "$*"
	fi
	refresh_apt
	as_root "$@" || fail "The installation failed. Once this works as root, run make again:" "$*"
}

# conda_install FOLDER PACKAGE needs no root. It fails without micromamba.
conda_install() {
	have micromamba && run micromamba create --yes --prefix "$PWD/$1" --override-channels --channel conda-forge "$2"
}

# apt_offers PACKAGE VERSION fails only if the package is known to be older.
apt_offers() {
	if can_be_root; then refresh_apt; fi
	offered=$(LC_ALL=C apt-cache policy "$1" | sed -n 's/^ *Candidate: \([0-9]\)/\1/p')
	[ -z "$offered" ] || dpkg --compare-versions "$offered" ge "$2"
}

# A new system has no package lists. One unreachable source is no reason to stop.
refresh_apt() {
	[ "$manager" = apt-get ] && [ -z "${refreshed:-}" ] || return 0
	refreshed=yes
	as_root apt-get update -qq || true
}

# can_be_root asks for a password only where someone can type it, and only once.
can_be_root() {
	if [ -z "${root:-}" ]; then
		root=no
		if [ "$(id -u)" = 0 ]; then
			root=already
		elif have sudo && { sudo -n true 2>/dev/null || { [ -t 0 ] && sudo -v; }; }; then
			root=sudo
		fi
	fi
	[ "$root" != no ]
}

as_root() {
	[ "$manager" != apt-get ] || set -- env DEBIAN_FRONTEND=noninteractive "$@"
	[ "$root" != sudo ] || set -- sudo "$@"
	run "$@"
}

have() { command -v "$1" >/dev/null 2>&1; }

say() { printf '==> %s\n' "$1" >&2; }

run() {
	say "Running: $*"
	"$@"
}

# fail MESSAGE COMMAND...
fail() {
	say "$1"
	shift
	printf '      %s\n' "$@" >&2
	exit 1
}

main "$@"
