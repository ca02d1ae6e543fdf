drop_mail(args[1])
