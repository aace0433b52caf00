import { Search, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import { IconButton } from "../ui/IconButton";
import { focusHit } from "./hitFocus";

const INPUT_ID = "search-text";

export function focusSearch() {
  const input = document.querySelector<HTMLInputElement>(`#${INPUT_ID}`);
  if (!input || input === document.activeElement) return;
  input.focus();
  input.select();
}

interface Props {
  text: string;
  onType: (text: string) => void;
  onSubmit: (text: string) => void;
}

function leaveByKey(event: KeyboardEvent<HTMLInputElement>) {
  if (event.nativeEvent.isComposing || (event.key !== "ArrowDown" && event.key !== "Escape")) return;
  event.preventDefault();
  event.currentTarget.blur();
  if (event.key === "ArrowDown") focusHit(1);
}

export function SearchBox({ text, onType, onSubmit }: Props) {
  function clear() {
    onType("");
    onSubmit("");
    focusSearch();
  }
  return (
    <form
      className="search-box"
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(text.trim());
      }}
    >
      <Search />
      <input
        id={INPUT_ID}
        type="search"
        aria-label="Search sounds"
        placeholder="Describe a sound, such as “dog barking”"
        maxLength={500}
        autoComplete="off"
        enterKeyHint="search"
        value={text}
        onChange={(event) => onType(event.target.value)}
        onKeyDown={leaveByKey}
      />
      {text ? (
        <IconButton icon={X} label="Clear the search" onClick={clear} />
      ) : (
        <kbd className="keyboard-only" aria-hidden>
          /
        </kbd>
      )}
      <button className="button primary">Search</button>
    </form>
  );
}
