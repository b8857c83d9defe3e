(** The pinned statements about networks of linear units. See Statements.v. *)

From Certron Require Import NetworkSpec Generated.

Module Network.
  Definition network_is_one_unit := forall layers x, py_layers_fit layers x = true ->
    py_network_is_one_unit layers x (py_linear_network layers x) = true.

  Definition network_is_one_unit_means := forall layers x result,
    py_network_is_one_unit layers x result = true <->
    result = outputs [py_one_layer layers (len x)] x.

  Definition linear_network_agrees :=
    forall layers x, py_linear_network layers x = outputs layers x.

  Definition layers_fit_means := forall layers x,
    py_layers_fit layers x = true <-> layers <> [] /\ layers_fit (len x) layers.

  (** So where a network's first output separates the data, a perceptron converges. *)
  Definition networks_separate_no_more := forall layers T, layers <> [] ->
    (forall e, In e T -> 0 < sign (snd e) * hd 0 (outputs layers (fst e))) -> linearly_separable T.
End Network.
