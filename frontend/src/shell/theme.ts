import { createStore, useStore } from "../ui/store";

export type Theme = "system" | "light" | "dark";

const STORAGE_KEY = "earmark-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const store = createStore<{ theme: Theme; isDark: boolean }>({ theme: "system", isDark: false });

function apply(theme: Theme) {
  document.documentElement.dataset.theme = theme;
  store.set({ theme, isDark: theme === "system" ? systemIsDark.matches : theme === "dark" });
}

export function setTheme(theme: Theme) {
  apply(theme);
  localStorage.setItem(STORAGE_KEY, theme);
}

export const useTheme = () => useStore(store, (state) => state);

const saved = localStorage.getItem(STORAGE_KEY);
apply(saved === "light" || saved === "dark" ? saved : "system");
systemIsDark.addEventListener("change", () => apply(store.get().theme));
