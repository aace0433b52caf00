/** The page at /api/docs. Swagger UI comes ready built, so its files are copied as they are, which keeps builds quick. */
import scriptUrl from "swagger-ui-dist/swagger-ui-bundle.js?url";
import "swagger-ui-dist/swagger-ui.css";

declare const SwaggerUIBundle: (options: Record<string, unknown>) => void;

function showReference() {
  SwaggerUIBundle({
    url: "/api/openapi.json",
    dom_id: "#reference",
    deepLinking: true,
    defaultModelsExpandDepth: 0,
    // By default it shows a badge from swagger.io, and tells that host this server's address.
    validatorUrl: null,
  });
}

document.head.append(Object.assign(document.createElement("script"), { src: scriptUrl, onload: showReference }));
