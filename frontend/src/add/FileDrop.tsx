import "./add.css";

import { FileAudio, FolderOpen, Upload } from "lucide-react";
import { Button, type DropItem, DropZone, FileTrigger } from "react-aria-components";
import { showToast } from "../ui/toasts";

const isHidden = (path: string) => path.split("/").some((name) => name.startsWith("."));

async function filesIn(items: Iterable<DropItem> | AsyncIterable<DropItem>): Promise<File[]> {
  const files: File[] = [];
  for await (const item of items) {
    if (item.kind === "text" || isHidden(item.name)) continue;
    if (item.kind === "file") files.push(await item.getFile());
    else for (const file of await filesIn(item.getEntries())) files.push(file);
  }
  return files;
}

interface Props {
  title: string;
  /** Whether to take several files, and folders. */
  takesMany?: boolean;
  onFiles: (files: [File, ...File[]]) => void;
}

export function FileDrop({ title, takesMany = false, onFiles }: Props) {
  function accept([first, ...others]: File[]) {
    if (first) onFiles([first, ...others]);
    else showToast("There were no files in that.");
  }
  const acceptChosen = (list: FileList | null) =>
    accept([...(list ?? [])].filter((file) => !isHidden(file.webkitRelativePath)));
  return (
    <DropZone
      className="file-drop"
      aria-label={title}
      onDrop={({ items }) => void filesIn(items).then(accept, () => showToast("The browser couldn't read that."))}
    >
      <span className="emblem">
        <Upload />
      </span>
      <h2>{title}</h2>
      <p className="muted small">Audio or video, in nearly any format</p>
      <div className="row">
        <FileTrigger allowsMultiple={takesMany} onSelect={acceptChosen}>
          <Button className="button primary">
            <FileAudio /> {takesMany ? "Choose files" : "Choose a file"}
          </Button>
        </FileTrigger>
        {takesMany && (
          <FileTrigger acceptDirectory onSelect={acceptChosen}>
            <Button className="button">
              <FolderOpen /> Choose a folder
            </Button>
          </FileTrigger>
        )}
      </div>
    </DropZone>
  );
}
