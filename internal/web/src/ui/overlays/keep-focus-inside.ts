/**
 * The press handler of a button that its own action removes. The focus moves first to the section or dialog
 * around it, or it would fall out of the dialog, where keys no longer reach.
 */
export function keepFocusInside(action: () => void) {
  return ({ target }: { target: Element }) => {
    target.closest<HTMLElement>("[tabindex='-1']")?.focus({ preventScroll: true });
    action();
  };
}
