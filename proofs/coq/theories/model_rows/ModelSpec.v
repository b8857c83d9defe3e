(** What each family of regression asks of a direction w of its coefficients, stated apart from the
    Python and without any rows z. X holds the table's rows, with the leading 1 if there is one. *)

From Certron Require Export ClaimSpec.

(** * Which rows of the table a model compares *)

Definition is_position {A} (xs : list A) (i : Z) : Prop := (0 <= i < len xs)%Z.

(** i is a case, and j a control of its stratum. *)
Definition matched (is_case : list bool) (strata : list Z) (i j : Z) : Prop :=
  is_position is_case i /\ is_position is_case j /\
  item is_case i = true /\ item is_case j = false /\ item strata j = item strata i.

(** i is an event, and j is of its stratum and still at risk at its time. *)
Definition at_risk (is_event : list bool) (time : list Qc) (strata : list Z) (i j : Z) : Prop :=
  is_position is_event i /\ is_position is_event j /\
  item is_event i = true /\ item strata j = item strata i /\ item time i <= item time j.

(** The same where rows enter late: j must have entered before that time. *)
Definition at_risk_after_entry is_event (entry : list Qc) time strata (i j : Z) : Prop :=
  at_risk is_event time strata i j /\ item entry j < item time i.

Definition enters_before_it_leaves (is_event : list bool) (entry time : list Qc) : Prop :=
  forall j, is_position is_event j -> item entry j < item time j.

(** * The conditions *)

Section Conditions.
  Context (K : ordered_ring) (X : list vec) (w : list K).
  Local Open Scope K_scope.

  Definition binomial_condition (successes failures : list Qc) : Prop :=
    forall x won lost, In (x, (won, lost)) (combine X (combine successes failures)) ->
    ((0 < won)%Qc -> 0 <= ring_dot w x) /\ ((0 < lost)%Qc -> ring_dot w x <= 0).

  Definition poisson_condition (counts : list Qc) : Prop :=
    forall x count, In (x, count) (combine X counts) ->
    ring_dot w x <= 0 /\ ((0 < count)%Qc -> ring_dot w x = 0).

  (** Class 0 scores 0. w is the blocks of the classes 1, 2, and so on, each as long as x. *)
  Definition class_score (c : Z) (x : vec) : K :=
    match Z.to_nat c with
    | O => 0
    | S block => ring_dot (firstn (length x) (skipn (block * length x) w)) x
    end.

  Definition multinomial_condition (labels : list Z) (classes : Z) : Prop :=
    forall x label, In (x, label) (combine X labels) ->
    forall c, (0 <= c < classes)%Z -> class_score c x <= class_score label x.

  (** w is the classes - 1 cuts, and then b. Cut k parts class k from class k + 1. *)
  Definition ordinal_condition (labels : list Z) (classes : Z) : Prop :=
    let cut k := nth (Z.to_nat k) w 0 in
    let b := skipn (Z.to_nat (classes - 1)) w in
    forall x k, In (x, k) (combine X labels) ->
    ((0 < k)%Z -> cut (k - 1)%Z <= ring_dot b x) /\ ((k < classes - 1)%Z -> ring_dot b x <= cut k).

  Definition row_score (i : Z) : K := ring_dot w (item X i).

  Definition conditional_condition is_case strata : Prop :=
    forall i j, matched is_case strata i j -> row_score j <= row_score i.

  Definition cox_condition is_event time strata : Prop :=
    forall i j, at_risk is_event time strata i j -> row_score j <= row_score i.

  Definition late_entry_condition is_event entry time strata : Prop :=
    forall i j, at_risk_after_entry is_event entry time strata i j -> row_score j <= row_score i.

  (** With the effect - c g for each group g, the rows that are [up] score at least 0, and those
      that are [down] at most 0. *)
  Definition effects_condition (up down : list bool) (groups : list Z) (c : Z -> K) : Prop :=
    forall i, is_position up i ->
    (item up i = true -> c (item groups i) <= row_score i) /\
    (item down i = true -> row_score i <= c (item groups i)).
End Conditions.
