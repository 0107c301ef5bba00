"use client";

import { useMutation } from "@tanstack/react-query";
import clsx from "clsx";
import {
  BookOpen,
  Braces,
  GitCompareArrows,
  LayoutDashboard,
  LogOut,
  Menu,
  RadioTower,
  Route,
  Settings,
  Shuffle,
  Siren,
  SunMoon,
  X,
  type LucideIcon,
} from "lucide-react";
import { usePathname } from "next/navigation";
import { useState, type ReactNode } from "react";
import { AppLink, Button, ErrorNotice, request, useMe } from "@/components/ui";
import { Logo } from "./logo";
import { toggleTheme } from "./theme";

interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
}

const GROUPS: Destination[][] = [
  [
    { href: "/", label: "Overview", icon: LayoutDashboard },
    { href: "/incidents", label: "Incidents", icon: Siren },
  ],
  [
    { href: "/shuffles", label: "Shuffles", icon: Shuffle },
    { href: "/routing", label: "Routing", icon: Route },
    { href: "/migrations", label: "Migrations", icon: GitCompareArrows },
  ],
  [
    { href: "/sources", label: "Sources", icon: RadioTower },
    { href: "/settings", label: "Settings", icon: Settings },
  ],
];

const REFERENCES: Destination[] = [
  { href: "/runbook/shuffle", label: "Runbook", icon: BookOpen },
  { href: "/reference", label: "API reference", icon: Braces },
];

const ITEM =
  "flex h-10 w-full items-center gap-2.5 rounded-md px-2.5 font-medium text-muted hover:bg-subtle hover:text-ink lg:h-8.5";

export const sectionOf = (path: string): string => path.split("/")[1];

/** A sidebar on a wide screen, and a menu on a narrow one. */
export function Navigation(): ReactNode {
  const section = sectionOf(usePathname());
  const { name } = useMe();
  const signOut = useMutation({ mutationFn: () => request({ method: "DELETE", path: "/session" }) });
  const [isOpen, setIsOpen] = useState(false);
  const linkTo = ({ href, label, icon: Icon }: Destination): ReactNode => (
    <AppLink
      key={href}
      href={href}
      aria-current={sectionOf(href) === section ? "page" : undefined}
      onClick={() => setIsOpen(false)}
      className={clsx(ITEM, "aria-[current]:bg-accent-soft aria-[current]:text-accent")}
    >
      <Icon aria-hidden className="size-4" />
      {label}
    </AppLink>
  );
  return (
    <nav
      aria-label="Main"
      className="flex flex-col border-b bg-surface lg:fixed lg:inset-y-0 lg:w-54 lg:overflow-y-auto lg:border-r lg:border-b-0"
    >
      <div className="flex h-14 shrink-0 items-center justify-between px-4">
        <AppLink href="/" className="flex">
          <Logo />
        </AppLink>
        <div className="lg:hidden">
          <Button variant="quiet" icon={isOpen ? X : Menu} aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
            Menu
          </Button>
        </div>
      </div>
      <div className={clsx("flex grow flex-col gap-4 p-3", !isOpen && "max-lg:hidden")}>
        {GROUPS.map((group) => (
          <div key={group[0].href} className="space-y-0.5">
            {group.map(linkTo)}
          </div>
        ))}
        <div className="mt-auto space-y-0.5">
          {REFERENCES.map(linkTo)}
          <button type="button" onClick={toggleTheme} className={ITEM}>
            <SunMoon aria-hidden className="size-4" />
            Switch theme
          </button>
          <button
            type="button"
            onClick={() => signOut.mutate(undefined, { onSuccess: () => window.location.replace("/sign-in") })}
            className={ITEM}
          >
            <LogOut aria-hidden className="size-4 shrink-0" />
            <span className="truncate">Sign out {name}</span>
          </button>
          <ErrorNotice error={signOut.error} />
        </div>
      </div>
    </nav>
  );
}
