import { Outlet } from "@tanstack/react-router";
import { SignInPrompts } from "@/features/account/SignInPrompts";
import { LazyUploadTray } from "@/features/files/LazyUploadTray";
import { Confirmation } from "@/ui/overlays/confirm";
import { Toaster } from "@/ui/overlays/Toaster";

export function Root() {
  return (
    <>
      <Outlet />
      <SignInPrompts />
      <Confirmation />
      <LazyUploadTray />
      <Toaster />
    </>
  );
}
