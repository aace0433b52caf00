import { useMutation } from "@tanstack/react-query";
import { api, unwrap } from "../api/client";
import { refresh } from "../api/queryClient";
import { TextForm } from "../ui/TextForm";

export function FolderForm() {
  const addFolder = useMutation({
    mutationFn: (path: string) => unwrap(api.POST("/api/v1/jobs", { body: { paths: [path] } })),
    onSuccess: () => refresh("jobs", "library"),
    meta: { showsOwnError: true },
  });
  return (
    <section className="card stack tight">
      <h2>Name a folder</h2>
      <p className="muted small">On the computer that runs Earmark. Your files are only read, never changed.</p>
      <TextForm label="Folder path" placeholder="~/Sounds" action="Add folder" mutation={addFolder} />
    </section>
  );
}
