# The benchmark's policies as OPA is best at them: data, looked up by name.
package access

groups := data.groups[input.user]

grants contains policy if some policy in data.by_table[input.database][input.table]

grants contains policy if {
	some policy in data.by_prefix[input.database]
	startswith(input.table, policy.prefix)
}

denials := [policy.name | some policy in data.denials[input.database][input.column]; policy.group in groups]

permits := [policy.name | some policy in grants; policy.group in groups]

decision := {"allowed": false, "policy": denials[0]} if {
	count(denials) > 0
} else := {"allowed": true, "policy": permits[0]} if {
	count(permits) > 0
} else := {"allowed": false}
