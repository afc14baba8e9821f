// Package upgrade is a test. Each folder in testdata holds a database, a backup and exports as one
// release wrote them, and that release's answers about them. Today's build must give the same answers.
package upgrade
