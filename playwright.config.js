// Run by `cargo xtask test`, which builds dist/ and finds Chromium.

import { defineConfig } from "@playwright/test";

export const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"];
export const SOFTWARE_WEBGPU = [
  "--enable-unsafe-webgpu",
  "--use-webgpu-adapter=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
  "--use-angle=swiftshader",
];

/** The page is drawn faster without the software GPU than with it. */
const PLAIN_DRAWING = ["--disable-gpu-compositing", "--disable-gpu-rasterization", "--disable-accelerated-2d-canvas"];

/** Dawn then zeroes workgroup memory with a loop, and SwiftShader compiles a shader in a third of the time. */
const QUICK_COMPILING = "--disable-dawn-features=use_vulkan_zero_initialize_workgroup_memory_extension";

/** The headless shell then measures text as the whole browser does. */
const USUAL_FONTS = "--font-render-hinting=none";

export const executable = process.env.CHROMIUM ? { executablePath: process.env.CHROMIUM } : { channel: "chromium" };

/** @param {string[]} flags */
const browser = (flags) => ({
  // Under that name, a server on loopback counts as plain HTTP on a network.
  launchOptions: {
    args: [...QUIET, USUAL_FONTS, "--host-resolver-rules=MAP classroom.test 127.0.0.1", ...flags],
    ...executable,
  },
});

export default defineConfig({
  testDir: "tests/browser",
  outputDir: "target/browser-tests",
  reporter: "list",
  // One more than there are cores in CI, since a test spends about a fifth of its time waiting.
  workers: 3,
  forbidOnly: Boolean(process.env.CI),
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: { viewport: { width: 1280, height: 800 }, screenshot: "only-on-failure", serviceWorkers: "block" },
  // Untagged tests run with WebGPU; `@both` also without it, `@no-webgpu` only without it, and
  // `@firefox` also in Firefox. `@firefox-full` runs there only under `--full`.
  projects: [
    { name: "webgpu", grepInvert: /@no-webgpu/, use: browser([...SOFTWARE_WEBGPU, ...PLAIN_DRAWING, QUICK_COMPILING]) },
    { name: "no-webgpu", grep: /@both|@no-webgpu/, use: browser(["--disable-gpu"]) },
    {
      name: "firefox",
      grep: process.env.ATLAS_FULL ? /@firefox/ : /@firefox(?!-full)/,
      // Mozilla's own build, through WebDriver BiDi. Playwright is held at 1.64, since later ones send a command that
      // Firefox 153 ESR lacks.
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: process.env.FIREFOX } },
    },
  ],
});
