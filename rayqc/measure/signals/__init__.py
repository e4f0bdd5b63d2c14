"""The table `signals`: the states and actions of each episode."""
