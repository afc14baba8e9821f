import { Outlet } from "@tanstack/react-router";
import { Confirmation } from "@/ui/overlays/confirm";
import { Toaster } from "@/ui/overlays/Toaster";

export function Root() {
  return (
    <>
      <Outlet />
      <Confirmation />
      <Toaster />
    </>
  );
}
