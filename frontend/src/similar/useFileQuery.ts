import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { sendFiles } from "../api/sendFiles";
import type { FileExample } from "../api/types";
import { similarLink } from "../ui/links";
import { keepFileExample } from "./examples";

/** Makes an example of a file. Unless `onExample` takes it, a new query opens; failures then show as a toast. */
export function useFileQuery(onExample?: (name: string) => void) {
  const [, navigate] = useLocation();
  const { mutate, ...status } = useMutation({
    mutationFn: async (file: File) =>
      keepFileExample(file, await sendFiles<FileExample>("/api/v1/similar/examples", { file: [file] })),
    meta: { showsOwnError: onExample !== undefined },
  });
  // Given here, the callback is dropped if the user has left the page meanwhile.
  const onSuccess = onExample ?? ((name: string) => navigate(similarLink(name)));
  return { ...status, mutate: (file: File) => mutate(file, { onSuccess: (name) => onSuccess(name) }) };
}
