import "@/ui/styles/index.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { followSession } from "@/api/live/connection";
import { hasUnsentWrites } from "@/api/live/queue";
import { queryClient } from "@/api/query-client";
import { followTheme } from "@/ui/theme";
import { router } from "./router";

followTheme();
followSession();
addEventListener("beforeunload", (event) => hasUnsentWrites() && event.preventDefault());

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
