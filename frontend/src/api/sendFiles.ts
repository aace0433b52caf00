import { ApiError, UNREACHABLE } from "./client";

type Fields = Record<string, File[]>;

export function formOf(fields: Fields): FormData {
  const form = new FormData();
  for (const [field, files] of Object.entries(fields)) files.forEach((file) => form.append(field, file));
  return form;
}

/** Stands for a file in a query's key. */
export const fileKey = (file: File) => `${file.name} ${file.size} ${file.lastModified}`;

/** Posts files as a form. This is the one call made without `fetch`, which can't report an upload's progress. */
export function sendFiles<Body>(url: string, fields: Fields, onProgress?: (fraction: number) => void) {
  return new Promise<Body>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress?.(event.total ? event.loaded / event.total : 0);
    request.onerror = () => reject(new ApiError(UNREACHABLE));
    request.onload = () =>
      request.status < 300 ? resolve(request.response as Body) : reject(new ApiError(request.status, request.response));
    request.send(formOf(fields));
  });
}
