import { useNavigate } from "@tanstack/react-router";
import { BookOpen, CalendarSync, KeyRound, LogOut, UserRoundCog } from "lucide-react";
import { baseUrl } from "@/api/base";
import { densityNames, setDensity, useScreenSetting } from "@/api/screen-settings";
import { signOut, useUser } from "@/api/session";
import { Button } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { Menu, MenuChoice, MenuItem, MenuSeparator, optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { themeNames, useTheme } from "@/ui/theme";
import "./account.css";

export function AccountMenu() {
  const user = useUser();
  const navigate = useNavigate();
  const { theme } = useTheme();
  const density = useScreenSetting((settings) => settings.density);
  const trigger = (
    <Button variant="ghost" className="account-button" aria-label={`Account: ${user.name}`}>
      <Avatar id={user.id} name={user.name} picture={user.picture_id} />
      <span className="truncate">{user.name}</span>
    </Button>
  );
  return (
    <Menu trigger={trigger} placement="top start">
      <MenuChoice
        label="Theme"
        options={optionsOf(themeNames)}
        value={theme}
        onChange={(theme) => useTheme.setState({ theme })}
      />
      <MenuSeparator />
      <MenuChoice label="Density" options={optionsOf(densityNames)} value={density} onChange={setDensity} />
      <MenuSeparator />
      <MenuItem icon={UserRoundCog} onAction={() => navigate({ to: "/account" })}>
        Your account
      </MenuItem>
      <MenuItem icon={KeyRound} onAction={() => navigate({ to: "/tokens" })}>
        API tokens
      </MenuItem>
      <MenuItem icon={CalendarSync} onAction={() => navigate({ to: "/calendar-feeds" })}>
        Calendar feeds
      </MenuItem>
      <MenuItem icon={BookOpen} href={`${baseUrl}/docs`} target="_blank">
        API docs
      </MenuItem>
      <MenuItem icon={LogOut} onAction={() => attempt("You are still signed in", signOut)}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
