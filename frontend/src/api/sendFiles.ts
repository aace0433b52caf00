import { ApiError, UNREACHABLE } from "./client";

/** Posts files as a form. This is the one call made without `fetch`, which can't report an upload's progress. */
export function sendFiles<Body>(url: string, field: string, files: File[], onProgress?: (fraction: number) => void) {
  const form = new FormData();
  for (const file of files) form.append(field, file);
  return new Promise<Body>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress?.(event.total ? event.loaded / event.total : 0);
    request.onerror = () => reject(new ApiError(UNREACHABLE));
    request.onload = () =>
      request.status < 300 ? resolve(request.response as Body) : reject(new ApiError(request.status, request.response));
    request.send(form);
  });
}
