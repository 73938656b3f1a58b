int same_for_all_targets;
