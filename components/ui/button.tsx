import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { AppLink } from "./app-link";

const VARIANTS = {
  primary: "bg-accent text-on-solid hover:bg-accent/90",
  secondary: "border border-line-strong bg-surface hover:bg-subtle",
  quiet: "text-muted hover:bg-subtle hover:text-ink",
  danger: "bg-broken text-on-solid hover:bg-broken/90",
};

interface Look {
  variant?: keyof typeof VARIANTS;
  small?: boolean;
  icon?: LucideIcon;
}

export function buttonClass({ variant = "secondary", small }: Look = {}): string {
  return clsx(
    "inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap disabled:opacity-55",
    small ? "h-8 px-2.5 text-xs md:h-7" : "h-9 px-3",
    VARIANTS[variant],
  );
}

type ButtonProps = Look & Omit<ComponentProps<"button">, "className"> & { busy?: boolean };

export function Button({ variant, small, icon, busy, disabled, children, ...props }: ButtonProps): ReactNode {
  const Icon = busy ? LoaderCircle : icon;
  return (
    <button type="button" disabled={disabled || busy} className={buttonClass({ variant, small })} {...props}>
      {Icon && <Icon aria-hidden className={clsx(small ? "size-3.5" : "size-4", busy && "animate-spin")} />}
      {children}
    </button>
  );
}

type ButtonLinkProps = Look & { href: string; children: ReactNode };

export function ButtonLink({ variant, small, icon: Icon, href, children }: ButtonLinkProps): ReactNode {
  return (
    <AppLink href={href} className={buttonClass({ variant, small })}>
      {Icon && <Icon aria-hidden className={small ? "size-3.5" : "size-4"} />}
      {children}
    </AppLink>
  );
}
