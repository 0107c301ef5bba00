import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { cachedFolder } from "./cache";
import { run } from "./processes";

function element(name: string, value: string | undefined): string {
  return value ? `<${name}>${value}</${name}>` : "";
}

function identity(coordinate: string): string {
  const [group, artifact, version, classifier] = coordinate.split(":");
  return (
    element("groupId", group) +
    element("artifactId", artifact) +
    element("version", version) +
    element("classifier", classifier)
  );
}

/**
 * The Java classpath of `group:artifact:version[:classifier]` coordinates and all that they need at run time.
 * `exclude` lists `group:artifact` to leave out; either half may be `*`.
 */
export async function mavenClasspath(coordinates: string[], exclude: string[] = []): Promise<string> {
  const exclusions = element("exclusions", exclude.map((name) => element("exclusion", identity(name))).join(""));
  const dependencies = coordinates.map((coordinate) => element("dependency", identity(coordinate) + exclusions));
  const pom = `<project><modelVersion>4.0.0</modelVersion>${identity("shufflewatch:classpath:0")}
    <dependencies>${dependencies.join("\n")}</dependencies></project>`;

  const folder = await cachedFolder("maven", [pom], async (cwd) => {
    await writeFile(join(cwd, "pom.xml"), pom);
    const goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath";
    await run("mvn", ["-B", "-q", goal, "-DincludeScope=runtime", "-Dmdep.outputFile=classpath.txt"], { cwd });
  });
  return readFile(join(folder, "classpath.txt"), "utf8");
}
