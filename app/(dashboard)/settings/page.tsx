"use client";

import type { ReactNode } from "react";
import { Channels } from "@/components/settings/channels";
import { Storage } from "@/components/settings/storage";
import { Tokens } from "@/components/settings/tokens";
import { Notice, PageHeader, Tabs, useMe } from "@/components/ui";

export default function SettingsPage(): ReactNode {
  const { isAdmin } = useMe();
  const tokens = isAdmin ? <Tokens /> : <Notice tone="info">Only an admin can see and create tokens.</Notice>;
  return (
    <>
      <PageHeader title="Settings" />
      <Tabs
        label="Settings"
        tabs={[
          { value: "channels", label: "Channels", content: <Channels /> },
          { value: "tokens", label: "Tokens", content: tokens },
          { value: "storage", label: "Storage", content: <Storage /> },
        ]}
      />
    </>
  );
}
