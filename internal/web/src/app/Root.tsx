import { Outlet } from "@tanstack/react-router";
import { Confirmation } from "@/ui/confirm";
import { Toaster } from "@/ui/Toaster";

export function Root() {
  return (
    <>
      <Outlet />
      <Confirmation />
      <Toaster />
    </>
  );
}
