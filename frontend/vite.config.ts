import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../app/earmark/web",
    emptyOutDir: true,
    assetsInlineLimit: 0,
    rolldownOptions: { input: ["index.html", "api-docs.html"] },
    license: { fileName: "licences.md" },
  },
  // `npm run dev` talks to a running `earmark serve`. Cookies ignore ports, so its sign-in link works here too.
  server: { proxy: { "/api": "http://127.0.0.1:8440" } },
});
