call('SET', 'luktao:health', '', 'EX', 60)
