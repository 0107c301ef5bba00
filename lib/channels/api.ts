import { z } from "zod";
import { endpoint } from "@/lib/http/endpoint";
import { pageQuery, readCursor, toPage } from "@/lib/http/list-query";
import { channelEdit, newChannel } from "./input";
import { createChannel, editChannel, listChannels, removeChannel, testChannel } from "./store/manage";

const params = z.object({ id: z.guid("is not the id of a channel") });

export const getChannels = endpoint({
  method: "GET",
  path: "/channels",
  scope: "read",
  summary: "List the notification channels and their health, without their secrets",
  query: pageQuery,
  async handle({ query: { limit, cursor } }) {
    const start = readCursor(cursor, z.int().min(0)) ?? 0;
    return toPage((await listChannels()).slice(start), limit, () => start + limit);
  },
});

export const postChannel = endpoint({
  method: "POST",
  path: "/channels",
  scope: "admin",
  summary: "Add a channel. A webhook's signing secret is shown only in this reply",
  body: newChannel,
  handle: ({ body }) => createChannel(body),
});

const patchChannel = endpoint({
  method: "PATCH",
  path: "/channels/{id}",
  scope: "admin",
  summary: "Change a channel, or turn it on or off",
  params,
  body: channelEdit,
  handle: ({ params, body }) => editChannel(params.id, body),
});

const deleteChannel = endpoint({
  method: "DELETE",
  path: "/channels/{id}",
  scope: "admin",
  summary: "Remove a channel, and what was waiting for it",
  params,
  handle: ({ params }) => removeChannel(params.id),
});

export const postChannelTest = endpoint({
  method: "POST",
  path: "/channels/{id}/test",
  scope: "admin",
  summary: "Send a test message, and give the receiver's answer",
  params,
  handle: ({ params }) => testChannel(params.id),
});

export const channelEndpoints = [getChannels, postChannel, patchChannel, deleteChannel, postChannelTest];
