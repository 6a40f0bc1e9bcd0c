// Loaded before the page is drawn, so that a dark screen never flashes white.
(() => {
  const root = document.documentElement;
  const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
  const systemTheme = () => (systemIsDark.matches ? "dark" : "light");
  const chosenTheme = () => document.cookie.match(/(?:^|; )theme=(dark|light)/)?.[1];
  const apply = () => (root.dataset.bsTheme = chosenTheme() ?? systemTheme());

  apply();
  systemIsDark.addEventListener("change", apply);
  document.addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector("[data-theme-switch]");
    button.hidden = false;
    button.addEventListener("click", () => {
      const theme = root.dataset.bsTheme === "dark" ? "light" : "dark";
      // Switching back to what the system shows means "follow the system" again.
      const age = theme === systemTheme() ? 0 : 365 * 24 * 60 * 60;
      document.cookie = `theme=${theme}; path=/; max-age=${age}; samesite=lax`;
      apply();
    });
  });
})();
