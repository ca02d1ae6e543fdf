local chat, lease, now = unpack(args)
if call('HGET', 'luktao:box:' .. chat, 'lease') == lease then
  lease_mail(chat, lease, now)
end
