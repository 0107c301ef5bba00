import nextVitals from "eslint-config-next/core-web-vitals";
import nextTypeScript from "eslint-config-next/typescript";

const AREAS = ["shuffle", "routing", "migration", "sources"];

/** @param {string[]} files @param {object[]} patterns */
const restrict = (files, patterns) => ({
  files,
  rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
});

/** @param {string} area */
const otherAreas = (area) => ({
  regex: `^(@/lib|\\.\\.(/\\.\\.)*)/(${AREAS.filter((other) => other !== area).join("|")})/`,
  message: "An area imports no other area.",
});

const sideEffects = {
  regex:
    "^(node:(?!crypto$|buffer$)|pg$|next|react|@prisma/|@/lib/(db|http|log|settings|work|totals|server)\\b)|/store/",
  allowTypeImports: true,
  message: "Rules are pure: no database, clock, network or framework.",
};

const serverCode = {
  regex: "^@/lib/(?!shared/)",
  allowTypeImports: true,
  message: "The browser imports only types from the server, and the helpers in lib/shared.",
};

const config = [
  { ignores: ["**/.next", "dist", ".cache", "lib/db/generated", "agent", "test-results", "next-env.d.ts"] },
  ...nextVitals,
  ...nextTypeScript,
  {
    rules: {
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true, argsIgnorePattern: "^_" }],
    },
  },
  {
    files: ["{app,components,lib,scripts,bench}/**/*.{ts,tsx}"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
  {
    files: ["{tests,e2e}/**"],
    rules: { "@typescript-eslint/no-explicit-any": "off", "react-hooks/rules-of-hooks": "off" },
  },
  ...AREAS.map((area) => restrict([`lib/${area}/**`], [otherAreas(area)])),
  ...AREAS.map((area) => restrict([`lib/${area}/rules/**`], [otherAreas(area), sideEffects])),
  restrict(["lib/incidents/rules/**"], [sideEffects]),
  restrict(["components/**", "lib/shared/**"], [serverCode]),
];

export default config;
