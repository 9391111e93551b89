// VitePress's own theme in our colours, with the same `embed.js` that any other site would load.

import type { Theme } from "vitepress";
import DefaultTheme from "vitepress/theme-without-fonts";
import { onMounted } from "vue";
import "./manual.css";

export default {
  extends: DefaultTheme,
  setup() {
    // Not before Vue has taken over the page, which it expects to find as it was built.
    onMounted(() => void import(/* @vite-ignore */ new URL("../embed.js", location.href).href));
  },
} satisfies Theme;
