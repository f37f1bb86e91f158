import type { Family } from "./row.ts";

/** Languages that only a tool from config can serve. They are listed so that Tenter can say what it did not check. */
export const UNSERVED: Family = {
  languages: [
    { name: "C", files: /\.[ch]$/ },
    { name: "C++", files: /\.(cc|cpp|cxx|hh|hpp)$/ },
    { name: "C#", files: /\.cs$/ },
    { name: "Dart", files: /\.dart$/ },
    { name: "Elixir", files: /\.exs?$/ },
    { name: "Haskell", files: /\.hs$/ },
    { name: "Java", files: /\.java$/ },
    { name: "Kotlin", files: /\.kts?$/ },
    { name: "Lua", files: /\.lua$/ },
    { name: "Perl", files: /\.p[lm]$/ },
    { name: "PHP", files: /\.php$/ },
    { name: "PowerShell scripts", files: /\.psm?1$/ },
    { name: "R", files: /\.[rR]$/ },
    { name: "Ruby", files: /\.(rb|rake)$/ },
    { name: "Scala", files: /\.scala$/ },
    { name: "SQL", files: /\.sql$/ },
    { name: "Swift", files: /\.swift$/ },
    { name: "Terraform", files: /\.tf$/ },
    { name: "Zig", files: /\.zig$/ },
  ],
  tools: [],
};
