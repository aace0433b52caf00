import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./IconButton";
import { showToast } from "./toasts";

const CONFIRMED_MS = 1500;

export function CopyButton({ label, text }: { label: string; text: string }) {
  const [isCopied, setCopied] = useState(false);
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      window.setTimeout(() => setCopied(false), CONFIRMED_MS);
    } catch {
      showToast("The browser won't let this page copy. Select the text and copy it yourself.");
    }
  }
  return <IconButton icon={isCopied ? Check : Copy} label={isCopied ? "Copied" : label} onClick={() => void copy()} />;
}
