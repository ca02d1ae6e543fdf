local now, event, change, links, choices, posts, lease = unpack(args)
local id = change and change.table
local key = 'luktao:table:' .. (id or '')

-- Redis does not roll a script back, so every check comes before the first write.
if event ~= '' and call('EXISTS', 'luktao:event:' .. event) == 1 then return 'seen' end
if change then
  if (tonumber(call('HGET', key, 'version')) or 0) ~= change.version then return 'conflict' end
  if change.version == 0 and call('HEXISTS', 'luktao:chats', current_chat(change.chat)) == 1 then
    return 'conflict'
  end
end

local leavers = change and (change.erase and call('SMEMBERS', key .. ':members') or change.left)

-- A full Redis refuses a script only at its first write, and only if that one takes memory.
-- So an erasure always goes through, and anything else is refused whole.
if change and change.erase then erase(id) end
if event ~= '' then call('SET', 'luktao:event:' .. event, '', 'EX', EVENT_SECONDS) end

if change and not change.erase then
  write_table(id, change)
  if change.version == 0 then seat(id, current_chat(change.chat)) end
end

for _, link in ipairs(links) do add_link(key, link, MOST_LINKS) end

for user, chosen in pairs(choices) do
  call('HSET', 'luktao:choices', user, chosen)
end
-- Nothing is kept of someone who no longer belongs to any table.
for _, user in ipairs(leavers or {}) do
  if call('EXISTS', 'luktao:user:' .. user) == 0 then call('HDEL', 'luktao:choices', user) end
end

local leased = {}
for _, post in ipairs(posts) do
  local chat, entries, has_token = current_chat(post[1]), post[2], post[3]
  local mail = 'luktao:mail:' .. chat
  for _, file in ipairs(post[4]) do add_link(mail, file, MOST_WAITING_FILES) end
  local waiting = call('LLEN', mail)
  for _ = 1, entries do
    local entry = next_blob()
    if waiting <= MOST_WAITING then
      waiting = call('RPUSH', mail, waiting == MOST_WAITING and OVERFLOW .. entry or entry)
    end
  end
  local token = has_token and next_blob()
  if waiting > 0 then
    if token then call('RPUSH', 'luktao:tokens:' .. chat, token) end
    if (tonumber(call('ZSCORE', due_key(chat), chat)) or 0) <= now then
      leased[#leased + 1] = lease_mail(chat, lease, now)
    end
  end
end
return leased
