import SwaggerUI from "swagger-ui-dist/swagger-ui-es-bundle.js";
import "swagger-ui-dist/swagger-ui.css";
import { useTheme } from "@/ui/theme";
import "./docs.css";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
function applyTheme() {
  const { theme } = useTheme.getState();
  document.documentElement.classList.toggle("dark-mode", theme === "system" ? systemIsDark.matches : theme === "dark");
}
applyTheme();
systemIsDark.addEventListener("change", applyTheme);

SwaggerUI({
  dom_id: "#docs",
  url: new URL("openapi.json", document.baseURI).href,
  deepLinking: false,
  // Drawing every operation at once takes seconds.
  docExpansion: "none",
  tagsSorter: "alpha",
  // The default sends the document's address to an outside validator.
  validatorUrl: null,
});

// Authorize opens with the focus in its last field, which is for a public link, so a pasted token would do nothing.
document.addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest(".auth-wrapper > .authorize")) {
    requestAnimationFrame(() => document.querySelector<HTMLElement>(".auth-container input")?.focus());
  }
});
