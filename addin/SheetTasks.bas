Attribute VB_Name = "SheetTasks"
' Work on a workbook's sheets that a button's Python asks for in one call, as each call between the two
' processes is slow. xlcluster.live.tabs is the caller, and does the same on a Mac by Apple events.
Option Explicit
Option Private Module

#If Mac Then
#Else
Private Const NO_SUCH_MEMBER As Long = 438

' Returns Array(why it failed or "", answer). An error left to VBA would offer End and Debug.
Public Function XlclusterSheetTask(ByVal task As String, ByVal book As Workbook, ByVal sheetName As String, Optional ByVal arg1 As Variant, Optional ByVal arg2 As Variant, Optional ByVal arg3 As Variant) As Variant
    Dim result As Variant
    On Error GoTo failed
    Select Case task
    Case "add_copy"
        result = AddCopy(book.Worksheets(sheetName), arg1, arg2, arg3)
    Case "texts"
        result = UsedBlock(book.Worksheets(sheetName)).Formula
    Case "contents_if_plain"
        result = ContentsIfPlain(book.Worksheets(sheetName), arg1)
    Case "overwrite"
        result = Overwrite(book.Worksheets(sheetName), book.Worksheets(arg1), arg2)
    Case "delete_ending"
        DeleteEnding book, sheetName
    Case "number_formats"
        result = NumberFormats(book.Worksheets(sheetName).Range(arg1))
    End Select
    XlclusterSheetTask = Array("", result)
    Exit Function
failed:
    XlclusterSheetTask = Array(Err.Description & " (error " & Err.Number & ")", Empty)
End Function

Private Function AddCopy(ByVal original As Worksheet, ByVal book As Workbook, ByVal newName As String, ByVal area As String) As Variant
    Dim added As Worksheet
    original.Name = newName
    original.Copy After:=book.Worksheets(book.Worksheets.Count)
    Set added = book.Worksheets(newName)
    AddCopy = Array(added.Range(area).Formula, ShapeNames(added))
End Function

' Empty if the sheet has what no report has: too many cells, protection, a filter, a table or a comment.
Private Function ContentsIfPlain(ByVal sheet As Worksheet, ByVal mostCells As Double) As Variant
    Dim block As Range
    Set block = UsedBlock(sheet)
    If block.CountLarge > mostCells Or sheet.ProtectContents Or sheet.FilterMode Then Exit Function
    If sheet.ListObjects.Count > 0 Or HasThreadedComments(sheet) Then Exit Function
    ContentsIfPlain = Array(block.Formula, ShapeNames(sheet))
End Function

Private Function Overwrite(ByVal target As Worksheet, ByVal source As Worksheet, ByVal oldShapes As String) As String
    Dim shapeName As Variant
    For Each shapeName In Split(oldShapes, vbLf)
        target.Shapes.Item(shapeName).Delete
    Next shapeName
    source.Cells.Copy Destination:=target.Range("A1")
    Overwrite = ShapeNames(target)
End Function

Private Sub DeleteEnding(ByVal book As Workbook, ByVal ending As String)
    Dim i As Long
    Application.DisplayAlerts = False
    For i = book.Worksheets.Count To 1 Step -1
        If Right(book.Worksheets(i).Name, Len(ending)) = ending Then book.Worksheets(i).Delete
    Next i
End Sub

Private Function NumberFormats(ByVal block As Range) As Variant
    Dim formats() As Variant, c As Long
    ReDim formats(1 To block.Columns.Count)
    For c = 1 To UBound(formats)
        formats(c) = block.Item(1, c).NumberFormat
    Next c
    NumberFormats = formats
End Function

Private Function UsedBlock(ByVal sheet As Worksheet) As Range
    Set UsedBlock = sheet.Range(sheet.Range("A1"), sheet.UsedRange)
End Function

' One to a line.
Private Function ShapeNames(ByVal sheet As Worksheet) As String
    Dim item As Shape, lines As String
    For Each item In sheet.Shapes
        lines = lines & item.Name & vbLf
    Next item
    ShapeNames = lines
End Function

' Late bound, because Excel 2019 has none.
Private Function HasThreadedComments(ByVal sheet As Object) As Boolean
    On Error GoTo failed
    HasThreadedComments = (sheet.CommentsThreaded.Count > 0)
    Exit Function
failed:
    If Err.Number <> NO_SUCH_MEMBER Then Err.Raise Err.Number, , Err.Description
End Function
#End If
