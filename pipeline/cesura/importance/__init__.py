"""Word importance: the models of Kafle and Huenerfauth (2018), their baselines and table."""
