drop_mail(args[1])
revoke_links('luktao:mail:' .. args[1])
