import "./older-browsers";
import "@/ui/styles/index.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { followSession } from "@/api/live/connection";
import { queryClient } from "@/api/query-client";
import { refuseStrayDrops } from "@/ui/files/file-drops";
import { followTheme } from "@/ui/theme";
import { router } from "./router";
import { reportUnconfirmedWrites } from "./unconfirmed";

followTheme();
followSession();
reportUnconfirmedWrites();
refuseStrayDrops();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={router} />
    </QueryClientProvider>
  </StrictMode>,
);
