import SwaggerUI from "swagger-ui-dist/swagger-ui-es-bundle.js";
import "swagger-ui-dist/swagger-ui.css";

SwaggerUI({
  dom_id: "#docs",
  url: new URL("openapi.json", document.baseURI).href,
  deepLinking: false,
  // Drawing every operation at once takes seconds.
  docExpansion: "none",
  // The default sends the document's address to an outside validator.
  validatorUrl: null,
});
