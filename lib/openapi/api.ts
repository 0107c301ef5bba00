import { areas } from "@/lib/areas";
import { type Endpoint, endpoint } from "@/lib/http/endpoint";
import { openApiDocument } from "./document";

/** It takes a function, since it is itself one of the endpoints that it describes. */
export const getOpenApi = (endpoints: () => Endpoint[]): Endpoint =>
  endpoint({
    method: "GET",
    path: "/openapi.json",
    scope: "read",
    summary: "This API, as an OpenAPI 3.1 document",
    handle: () =>
      openApiDocument(
        endpoints(),
        areas.flatMap(({ records }) => records),
      ),
  });
