import { Outlet } from "@tanstack/react-router";
import { useSession } from "@/api/session";
import { SignInPrompts } from "@/features/account/SignInPrompts";
import { LazyUploadTray } from "@/features/files/LazyUploadTray";
import { Confirmation } from "@/ui/overlays/confirm";
import { Toaster } from "@/ui/overlays/Toaster";

export function Root() {
  // A question ends with the session that it was put to.
  const userId = useSession(({ user }) => user?.id);
  return (
    <>
      <Outlet />
      <SignInPrompts />
      <Confirmation key={userId} />
      <LazyUploadTray />
      <Toaster />
    </>
  );
}
