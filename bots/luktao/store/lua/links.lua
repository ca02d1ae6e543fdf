local function revoke_links(owner)
  for _, link in ipairs(call('LRANGE', owner .. ':links', 0, -1)) do
    call('DEL', 'luktao:link:' .. link)
  end
  call('DEL', owner .. ':links')
end

local function add_link(owner, link, most)
  local list, bytes = owner .. ':links', 0
  call('SET', 'luktao:link:' .. link, next_blob(), 'EX', LINK_SECONDS)
  call('RPUSH', list, link)
  call('EXPIRE', list, LINK_SECONDS)
  local links = call('LRANGE', list, 0, -1)
  for rank = 1, #links do
    local key = 'luktao:link:' .. links[#links + 1 - rank]
    bytes = bytes + call('STRLEN', key)
    if rank > most or (rank > 1 and bytes > MOST_FILE_BYTES) then
      call('DEL', key)
      call('LPOP', list)
    end
  end
end
