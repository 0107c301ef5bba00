import { join } from "node:path";
import { cachedFolder } from "./cache";
import { run } from "./processes";

export interface Virtualenv {
  python: string;
  /** The folder that holds the installed packages. */
  sitePackages: string;
}

export interface PySpark {
  python: string;
  sparkHome: string;
  /** Makes Spark use this virtualenv and listen on loopback. */
  env: Record<string, string>;
}

/** A virtualenv with these pip requirements. */
export async function virtualenv(requirements: string[]): Promise<Virtualenv> {
  const folder = await cachedFolder("python", requirements, async (target) => {
    await run("python3", ["-m", "venv", target]);
    await run(join(target, "bin/pip"), ["install", "--quiet", "--no-compile", "--use-pep517", ...requirements]);
  });
  const python = join(folder, "bin/python");
  const sitePackages = await run(python, ["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]);
  return { python, sitePackages: sitePackages.trim() };
}

export async function pyspark(version = "4.1.2"): Promise<PySpark> {
  const { python, sitePackages } = await virtualenv([`pyspark==${version}`]);
  const sparkHome = join(sitePackages, "pyspark");
  return { python, sparkHome, env: { SPARK_HOME: sparkHome, PYSPARK_PYTHON: python, SPARK_LOCAL_IP: "127.0.0.1" } };
}
