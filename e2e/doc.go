// Package e2e tests the built program under real agents, against model servers on loopback.
//
// The tests need the clients' npm packages in the folder that REMORA_TEST_CLIENTS names, as .ci/run
// installs them. Without it they skip, except in CI.
package e2e
