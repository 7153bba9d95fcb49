import { defineConfig } from "vite";

export default defineConfig({
  // So that it also works under a proxy's path.
  base: "./",
  build: { target: "es2022", chunkSizeWarningLimit: 1200, modulePreload: false },
  // The licences of what is bundled ask for their notices.
  esbuild: { legalComments: "eof" },
  // `npm run dev` takes its worlds from `isostep demo --play --http 127.0.0.1:8080`.
  server: { proxy: { "/isostep.v1.": { target: "ws://127.0.0.1:8080", ws: true } } },
});
