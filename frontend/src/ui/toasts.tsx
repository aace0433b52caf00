import { X } from "lucide-react";
import { IconButton } from "./IconButton";
import { createStore, useStore } from "./store";

const SHOWN_MS = 8000;
const toast = createStore<string | null>(null);
let timer: number | undefined;

export function showToast(message: string) {
  toast.set(message);
  window.clearTimeout(timer);
  timer = window.setTimeout(() => toast.set(null), SHOWN_MS);
}

export function Toasts() {
  const message = useStore(toast, (text) => text);
  return (
    <div className="toasts" aria-live="assertive">
      {message && (
        <div className="toast">
          <p>{message}</p>
          <IconButton icon={X} label="Dismiss message" onClick={() => toast.set(null)} />
        </div>
      )}
    </div>
  );
}
