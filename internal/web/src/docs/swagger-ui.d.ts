// The package's types describe its index, which only loads under Node.
declare module "swagger-ui-dist/swagger-ui-es-bundle.js" {
  import { SwaggerUIBundle } from "swagger-ui-dist";
  export default SwaggerUIBundle;
}
