import { BlockList, isIP, isIPv6 } from "node:net";

const familyOf = (address: string): "ipv4" | "ipv6" => (isIPv6(address) ? "ipv6" : "ipv4");

function networks(...ranges: string[]): BlockList {
  const list = new BlockList();
  for (const [address, bits] of ranges.map((range) => range.split("/"))) {
    list.addSubnet(address, Number(bits), familyOf(address));
  }
  return list;
}

// The test button shows the receiver's answer, so a channel must never reach what hands out cloud credentials.
const FORBIDDEN = networks(
  "169.254.0.0/16",
  "fe80::/10",
  "64:ff9b::a9fe:0/112", // 169.254.0.0/16 through NAT64
  "fd00:ec2::/64", // AWS
  "fd20:ce::254/128", // Google Cloud
  "168.63.129.16/32", // Azure
  "100.100.100.200/32", // Alibaba Cloud
  "192.0.0.192/32", // Oracle Cloud
);
const METADATA_NAMES = /^metadata(\.google\.internal|\.goog)?\.?$/;
const PRIVATE = networks(
  "127.0.0.0/8",
  "10.0.0.0/8",
  "172.16.0.0/12",
  "192.168.0.0/16",
  "100.64.0.0/10",
  "::1/128",
  "fc00::/7",
);
const METADATA_PROBLEM = "must not point at a link-local or cloud metadata address";

/** Why a channel may not connect to this IP address, or null if it may. */
export function addressProblem(address: string, protocol: string): string | null {
  if (FORBIDDEN.check(address, familyOf(address))) return METADATA_PROBLEM;
  if (protocol === "http:" && !PRIVATE.check(address, familyOf(address))) {
    return "must use https, unless it points at a private or loopback address";
  }
  return null;
}

/** What the URL alone shows to be wrong. A host name is checked again at each connection, once resolved. */
export function urlProblem(text: string): string | null {
  const url = URL.parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol)) return "must be an http or https URL";
  if (METADATA_NAMES.test(url.hostname)) return METADATA_PROBLEM;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  return isIP(host) ? addressProblem(host, url.protocol) : null;
}
