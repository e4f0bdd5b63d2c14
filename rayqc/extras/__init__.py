"""The checks that configuration switches on: kinematics, reprojection and instruction match."""
