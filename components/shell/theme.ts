/** Holds "light" or "dark" once someone has chosen; until then the system's choice holds. */
export const THEME_COOKIE = "shufflewatch_theme";

const ONE_YEAR_SECONDS = 365 * 24 * 3600;

export function toggleTheme(): void {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
  root.dataset.theme = theme;
  document.cookie = `${THEME_COOKIE}=${theme}; path=/; max-age=${ONE_YEAR_SECONDS}; samesite=lax`;
}
